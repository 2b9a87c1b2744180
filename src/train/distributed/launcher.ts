export interface LaunchedRank {
  rank: number;
  size: number;
  /** How many of the processes are on this machine, where the launcher says. */
  localSize: number;
  localRank: number;
}

/** The variables of Open MPI, of MPICH and Slurm with PMI, and of Slurm with PMIx. */
const LAUNCHERS = [
  ["OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"],
  ["PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"],
  ["PMIX_RANK", "SLURM_STEP_NUM_TASKS"],
];

const LOCAL_RANKS = ["OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "SLURM_LOCALID"];

export function launchedRank(env: NodeJS.ProcessEnv = process.env): LaunchedRank {
  const names = LAUNCHERS.find(([rank, size]) => env[rank] && env[size]) ?? [];
  const [rank = 0, size = 1, localSize = 1] = names.map((name) => Number(env[name]) || undefined);
  const localRank = Number(LOCAL_RANKS.map((name) => env[name]).find(Boolean) ?? rank);
  return { rank, size, localSize, localRank };
}
