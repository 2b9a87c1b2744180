/** This process's rank and the world size, from the variables of Open MPI or MPICH. */
export function launchedRank(): { rank: number; size: number } {
  const { OMPI_COMM_WORLD_RANK, OMPI_COMM_WORLD_SIZE, PMI_RANK, PMI_SIZE } = process.env;
  return {
    rank: Number(OMPI_COMM_WORLD_RANK ?? PMI_RANK ?? 0),
    size: Number(OMPI_COMM_WORLD_SIZE ?? PMI_SIZE ?? 1),
  };
}
