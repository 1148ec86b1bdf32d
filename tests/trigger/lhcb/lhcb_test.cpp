// One translation unit, because its headers cost more than its tests.

#include "trigger/lhcb/functor_cases.hpp"
#include "trigger/lhcb/hlt1_cases.hpp"
#include "trigger/lhcb/reading_cases.hpp"
#include "trigger/lhcb/writing_cases.hpp"
