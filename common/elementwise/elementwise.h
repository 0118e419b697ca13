// The engine of every function that works lane by lane.
#pragma once

#include "common/run/engine.h"

extern const Engine elementwise_engine;
