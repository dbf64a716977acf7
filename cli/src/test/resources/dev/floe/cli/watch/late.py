# Rank 1 is late with a pickled object, which mpi4py receives through a matched probe.
import time

from mpi4py import MPI

world = MPI.COMM_WORLD
world.Barrier()
if world.rank == 1:
    time.sleep(0.6)
    world.send({"step": 1}, dest=0)  # send
else:
    world.recv(source=1)  # recv
