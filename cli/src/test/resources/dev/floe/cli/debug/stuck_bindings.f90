! Each rank waits in a receive of another of MPI's three Fortran bindings.
subroutine by_header()
  include 'mpif.h'
  integer :: value, error
  call MPI_Recv(value, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
end subroutine

subroutine by_module()
  use mpi
  integer :: value, error
  call MPI_Recv(value, 1, MPI_INTEGER, 2, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
end subroutine

program stuck
  use mpi_f08
  integer :: rank, value
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  print '(a,i0,a)', 'rank ', rank, ' waits'
  flush (6)
  if (rank == 0) call by_header()
  if (rank == 1) call by_module()
  call MPI_Recv(value, 1, MPI_INTEGER, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
end program
