"""One file for each format. They read results and nothing else."""
