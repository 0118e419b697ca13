// The functions that this program links, and the cases that they give rise to. None of it needs a device.
#pragma once

#include "common/catalog/function.h"
#include "common/model/width.h"

enum { MAX_FUNCTIONS = 512, CASE_NAME_SIZE = 96 };

typedef enum { MODE_STRICT, MODE_FTZ, MODE_RELAXED, MODE_NOOPT, MODE_CR, MODE_COUNT } Mode;

// The cases that differ only in width. They share their inputs and their programs.
typedef struct {
    uint32_t function;
    Type type;
    Mode mode;
    uint32_t form;
} Group;

// Called once, with an array of suites that ends with NULL, and the engine of the functions that name none.
void catalog_load(const Function *const *const *suites, const Engine *engine);
uint32_t catalog_size(void);
const Function *catalog_function(uint32_t number);
const Engine *function_engine(const Function *function);

const char *width_name(Width width);
const char *mode_name(Mode mode);
const char *mode_options(Mode mode);
const char *form_name(Group group);

// The widths that the group has cases for; 0 if there is no such group.
uint32_t group_widths(Group group);

// Steps through every group, in catalog order. Start with BEFORE_FIRST_GROUP.
bool group_next(Group *group);
#define BEFORE_FIRST_GROUP ((Group){.form = UINT32_MAX})

typedef struct {
    char text[CASE_NAME_SIZE];
} CaseName;

CaseName case_name(Group group, Width width);

// False if the catalog has no such case.
bool case_named(const char *name, Group *group, Width *width);

bool runs_expressions(const Function *function);

// As Engine.check_expression, for whichever engine has it.
char *catalog_check_expression(const char *line, Type *type);
