/* Ships with the CUDA compiler, and declares nothing for host code. */
