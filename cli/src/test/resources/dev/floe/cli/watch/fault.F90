program fault
  implicit none
  include 'mpif.h'
  integer :: rank, error, values(4)
  integer, pointer :: nothing => null()
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  if (rank == 0) nothing = rank ! stores
  if (rank == 1) call MPI_Send(values, 4, MPI_INTEGER, 99, 7, MPI_COMM_WORLD, error) ! sends_to_99
  if (rank == 2) call MPI_Abort(MPI_COMM_WORLD, 3, error) ! aborts
  call MPI_Finalize(error)
end program
