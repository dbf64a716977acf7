// Fatal signals.
#include "faults.h"
