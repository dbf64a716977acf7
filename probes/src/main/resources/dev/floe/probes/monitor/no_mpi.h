// Stands for mpi.h in the monitor of a program that has no MPI. The code that uses these names is compiled, and then
// dropped by the linker, so their values mean nothing.
#ifndef FLOE_NO_MPI_H
#define FLOE_NO_MPI_H

typedef int MPI_Comm, MPI_Datatype, MPI_Group, MPI_Request, MPI_Status, MPI_Errhandler;
typedef long MPI_Count, MPI_Aint;
typedef void *MPI_File;
typedef int MPI_Comm_copy_attr_function(MPI_Comm, int, void *, void *, void *, int *);
typedef int MPI_Comm_delete_attr_function(MPI_Comm, int, void *, void *);

enum { MPI_SUCCESS, MPI_COMM_WORLD, MPI_COMM_SELF, MPI_COMM_NULL, MPI_REQUEST_NULL, MPI_DATATYPE_NULL };
enum { MPI_THREAD_SERIALIZED = 2, MPI_THREAD_MULTIPLE };

int PMPI_Init(int *argc, char ***argv);

#endif
