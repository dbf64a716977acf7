import ctypes

from mpi4py import MPI


def peek():
    return ctypes.string_at(8)  # peeks


world = MPI.COMM_WORLD
try:
    world.Send(bytearray(4), 99)
except MPI.Exception:
    world.Barrier()
if world.rank == 0:
    peek()
if world.rank == 1:
    world.Abort(3)  # aborts
world.Set_errhandler(MPI.ERRORS_ARE_FATAL)
world.Send(bytearray(4), 99, 7)  # sends_to_99
