// Linked before UCX, this makes it a release that Floe cannot know.
void ucp_get_version(unsigned *major, unsigned *minor, unsigned *release) { *major = 1, *minor = 99, *release = 0; }
