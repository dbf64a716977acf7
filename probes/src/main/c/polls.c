// Programs test between all their steps, and mostly in vain. While a poll is too young for any tool to heed, a test is
// made first and recorded only if it has completed something.
#include "observers.h"

// Only the first thread puts tests off, and one at a time. In registers, this would have to be saved and restored.
struct test late_test;

static bool continues_young_poll(int count, word places) {
    return !(RARELY(LOAD(monitor.now) >= threads[0].poll_young_until) || RARELY(!places) ||
             RARELY(count <= 0 || count > MAX_PUT_OFF));
}

// Each gives whether the test may be made before it is recorded. This one calls nothing, and so saves no register.
bool put_off_usual(int id, word caller, int count, word places) {
    if (!is_usual_call() || !continues_young_poll(count, places)) return false;
    late_test.site = program_site(id, caller);
    return !RARELY(!late_test.site);
}

// With other threads inside MPI, the test's handles might by then stand for other requests.
bool put_off(int id, word caller, word frame, int count, word places) {
    if (current_thread != threads || threads[0].depth != OUTSIDE_MPI || !LOAD(monitor.active) || LOAD(monitor.shared) ||
        !continues_young_poll(count, places)) {
        return false;
    }
    late_test.site = site_of(false, id, caller, frame);
    return !monitor.observed || (late_test.logged_polls = unobserved_polls(late_test.site)) != NULL;
}

void begin_test(int count, word places) {
    const MPI_Request *handles = (const MPI_Request *)places;
    late_test.handles[0] = handles[0];
    for (int i = 1; RARELY(i < count); i++) late_test.handles[i] = handles[i];
    STORE(threads[0].depth, IN_MPI);
}

// Gives false for a test that must be recorded after all.
bool count_in_vain(int result, int count, word done) {
    STORE(threads[0].depth, OUTSIDE_MPI);
    if (RARELY(result != MPI_SUCCESS ||
               (INT_AT(done) && (count > 1 || HANDLE_AT(MPI_Request, late_test.handles) != mpi.no_request)))) {
        late_test.result = result;
        return false;
    }
    late_test.site->calls++;
    if (RARELY(monitor.observed)) ++*late_test.logged_polls;
    return true;
}

// Takes the program's array back to what it was before the test, or forward again. Gives the test's result.
int swap_handles(int count, word places) {
    MPI_Request *handles = (MPI_Request *)places;
    for (int i = 0; i < count; i++) {
        MPI_Request other = handles[i];
        handles[i] = late_test.handles[i];
        late_test.handles[i] = other;
    }
    return late_test.result;
}
