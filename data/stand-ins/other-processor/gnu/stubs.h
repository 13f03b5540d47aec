/* The C library's own file includes a list that exists only for this machine's processor. */
