! Legal calls and two mistakes, through each of Fortran's bindings. Remarks are as in mistakes.c.
program strict
#if defined(F08)
  use mpi_f08
#define HANDLE(kind) type(kind)
#elif defined(MODULE)
  use mpi
#endif
  implicit none
#ifndef F08
#define HANDLE(kind) integer
#ifndef MODULE
  include 'mpif.h'
#endif
#endif
  HANDLE(MPI_Datatype) :: row, absolute, precise
  HANDLE(MPI_Request) :: requests(2)
  integer :: rank, other, error, numbers(4), more(4)
  integer(kind=MPI_ADDRESS_KIND) :: address(1)
  double precision :: grid(4, 4), best(2)
  real :: reals(4)
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  other = 1 - rank
  grid = rank
  numbers = rank
  best = rank
  call MPI_Type_vector(4, 1, 4, MPI_DOUBLE_PRECISION, row, error)
  call MPI_Type_commit(row, error)
  call MPI_Irecv(grid(1, 1), 1, row, other, 0, MPI_COMM_WORLD, requests(1), error)
  call MPI_Isend(grid(2, 1), 1, row, other, 0, MPI_COMM_WORLD, requests(2), error)
  call MPI_Type_free(row, error)
  call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE, error)
  call MPI_Bcast(grid(3, :), 4, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD, error)
  call MPI_Allreduce(MPI_IN_PLACE, best, 1, MPI_2DOUBLE_PRECISION, MPI_MAXLOC, MPI_COMM_WORLD, error)
  call MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, numbers, 2, MPI_INTEGER, MPI_COMM_WORLD, error)
  call MPI_Sendrecv(numbers, 2, MPI_2INTEGER, other, 1, more, 4, MPI_INTEGER, other, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  call MPI_Get_address(numbers, address(1), error)
  call MPI_Type_create_hindexed(1, [4], address, MPI_INTEGER, absolute, error)
  call MPI_Type_commit(absolute, error)
  call MPI_Bcast(MPI_BOTTOM, 1, absolute, 0, MPI_COMM_WORLD, error)
  call MPI_Type_free(absolute, error)
  call MPI_Type_create_f90_real(6, MPI_UNDEFINED, precise, error)
  call MPI_Bcast(reals, 4, precise, 0, MPI_COMM_WORLD, error)

  if (rank == 0) call MPI_Send(numbers, 4, MPI_INTEGER, 1, 2, MPI_COMM_WORLD, error) ! type-mismatch reals
  if (rank == 1) call MPI_Recv(reals, 4, MPI_REAL, 0, 2, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error) ! type-mismatch reals
  call MPI_Send(numbers, 4, MPI_INTEGER, other, 3, MPI_COMM_WORLD, error) ! needs-buffering both
  call MPI_Recv(more, 4, MPI_INTEGER, other, 3, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  call MPI_Finalize(error)
end program
