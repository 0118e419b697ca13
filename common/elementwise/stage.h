// An element-wise failure, cut down for a reproducer.
#pragma once

#include "common/repro/scene.h"

void elementwise_stage(Scene *scene, const Finding *finding);
