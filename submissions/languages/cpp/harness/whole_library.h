// What <bits/stdc++.h> stands for: build.sh copies it to include/bits.
// The whole library takes twice as long to compile as its usual part, so build.sh tries that part first.
#pragma once

#ifndef TENGUESS_LIBRARY
#include "../../library.h"
#endif

#ifdef TENGUESS_WHOLE_LIBRARY
#if __has_include_next(<bits/stdc++.h>)
#include_next <bits/stdc++.h>
#else
#include <any>
#include <atomic>
#include <bit>
#include <charconv>
#include <chrono>
#include <complex>
#include <condition_variable>
#include <forward_list>
#include <fstream>
#include <future>
#include <iomanip>
#include <memory>
#include <mutex>
#include <numbers>
#include <ranges>
#include <regex>
#include <span>
#include <thread>
#include <valarray>
#include <variant>
#endif
#endif
