! Each rank waits for the other. BINDING chooses one of Fortran's three.
program hang
#if BINDING == 3
  use mpi_f08
#elif BINDING == 2
  use mpi
#endif
  implicit none
#if BINDING == 1
  include 'mpif.h'
#endif
#if BINDING == 3
  type(MPI_Request) :: request
#else
  integer :: request
#endif
  integer :: rank, value, step, error

  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  ! The same calls from other lines, so that the hang is not the first call through its binding.
  do step = 1, 3
    call MPI_Irecv(value, 1, MPI_INTEGER, 1 - rank, 11, MPI_COMM_WORLD, request, error)
    call MPI_Send(step, 1, MPI_INTEGER, 1 - rank, 11, MPI_COMM_WORLD, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error)
  end do
  do step = 1, 2
    call MPI_Irecv(value, 1, MPI_INTEGER, 1 - rank, 12, MPI_COMM_WORLD, request, error) ! irecv
    if (step == 1) call MPI_Send(step, 1, MPI_INTEGER, 1 - rank, 12, MPI_COMM_WORLD, error)
    call MPI_Wait(request, MPI_STATUS_IGNORE, error) ! wait
  end do
  call MPI_Finalize(error)
end program
