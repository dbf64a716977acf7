# Legal calls and two mistakes. Remarks are as in mistakes.c.
from array import array
from mpi4py import MPI

world = MPI.COMM_WORLD
rank, other = world.rank, 1 - world.rank
request = world.isend({"from": rank}, other, 1)
world.recv(source=MPI.ANY_SOURCE, tag=1)
request.wait()
request = world.irecv(source=other, tag=2)
world.send([rank], other, 2)
request.wait()
world.sendrecv("x" * (rank + 1), other)
world.bcast(list(range(100)) if rank == 0 else None)
world.gather("y" * (rank + 1))
world.scatter(["a", "bbb"] if rank == 0 else None)
world.alltoall([rank, "z" * rank])
world.allreduce(rank)
world.scan(rank)
numbers, reals = array("i", [rank] * 4), array("f", [0] * 4)
world.Allreduce(MPI.IN_PLACE, numbers)
world.Gather(numbers, array("i", [0] * 8) if rank == 0 else None)
copy = world.Dup()
copy.reduce(rank)
copy.Free()

if rank == 0:
    world.Send(numbers, 1)  # type-mismatch reals
else:
    world.Recv(reals, 0)  # type-mismatch reals
world.send(rank, other)  # needs-buffering both
world.recv(source=other)
