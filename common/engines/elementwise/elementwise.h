// The engine of every function that works lane by lane.
#pragma once

#include "common/catalog/engine.h"

extern const Engine elementwise_engine;
