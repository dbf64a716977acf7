// Programs test between all their steps, and mostly in vain. While a poll is too young for any tool to heed, a test is
// made first and recorded only if it has completed something.
#include "observers.h"

enum { YOUNG_POLL_MILLIS = 100 };

// Gives whether the test may be made before it is recorded. With other threads inside MPI, its handles might by then
// stand for other requests.
bool put_off(struct test *test, int id, word caller, word frame, int count, word places) {
    struct thread *thread = &threads[0];
    if (RARELY(current_thread != thread || thread->depth != OUTSIDE_MPI || !thread->polling || !LOAD(monitor.active) ||
               LOAD(monitor.shared) || !places || count <= 0 || count > MAX_PUT_OFF || count > thread->room ||
               LOAD(monitor.now) - thread->row->since >= YOUNG_POLL_MILLIS)) {
        return false;
    }
    test->site = site_of(false, id, caller, frame);
    test->logged_polls = NULL;
    if (monitor.observed && (test->logged_polls = unobserved_polls(test->site)) == NULL) return false;
    test->count = count;
    test->places = (MPI_Request *)places;
    test->handles[0] = test->places[0];
    for (int i = 1; i < count; i++) test->handles[i] = test->places[i];
    STORE(thread->depth, IN_MPI);
    return true;
}

// Gives false for a test that must be recorded after all.
bool count_in_vain(struct test *test, word done) {
    STORE(threads[0].depth, OUTSIDE_MPI);
    if (RARELY(test->result != MPI_SUCCESS)) return false;
    if (RARELY(INT_AT(done)) && (test->count > 1 || HANDLE_AT(MPI_Request, test->handles) != mpi.no_request))
        return false;
    test->site->calls++;
    if (test->logged_polls) ++*test->logged_polls;
    return true;
}

// Takes the program's array back to what it was before the test, or forward again. Gives the test's result.
int swap_handles(struct test *test) {
    for (int i = 0; i < test->count; i++) {
        MPI_Request other = test->places[i];
        test->places[i] = test->handles[i];
        test->handles[i] = other;
    }
    return test->result;
}
