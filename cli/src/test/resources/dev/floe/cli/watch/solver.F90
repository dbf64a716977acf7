! The last rank takes three times as long for each step.
program solver
  use mpi_f08
  use iso_c_binding
  implicit none
  interface
    subroutine usleep(micros) bind(c)
      import c_int
      integer(c_int), value :: micros
    end subroutine
  end interface
  integer :: rank, ranks, step
  double precision :: residual = 1

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  do step = 1, 5
    call usleep(merge(150000, 50000, rank == ranks - 1))
    call MPI_Allreduce(MPI_IN_PLACE, residual, 1, MPI_DOUBLE_PRECISION, MPI_MAX, MPI_COMM_WORLD) ! allreduce
  end do
  call MPI_Finalize()
end program
