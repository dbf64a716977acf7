"""Each rank waits for the other, unless the argument is 'finish'. With 'thread' it has a second thread."""
import sys
import threading

from mpi4py import MPI

world = MPI.COMM_WORLD
other = 1 - world.rank
total = 0
for step in range(50):
    total += world.sendrecv({"step": step * (world.rank + 1)}, other, 1)["step"]
total = world.allreduce(total)
if "thread" in sys.argv:
    threading.Thread(target=threading.Event().wait, daemon=True).start()
if "finish" not in sys.argv:
    world.recv(source=other, tag=13)  # recv
if world.rank == 0:
    print("total", total)
