from mpi4py import MPI


def exchange(world):
    print(f"rank {world.rank} waits", flush=True)
    if world.rank == 1:
        world.recv(source=0)
    world.Barrier()


exchange(MPI.COMM_WORLD)
