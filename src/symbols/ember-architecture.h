#pragma once

#include "ember-reader.h"

#define EMBER_REGISTER_LIMIT 32

/* All that unwinding knows of a processor. Registers go by DWARF's numbers. */
typedef struct
{
  const char *name; /* as uname gives it */
  guint n_registers;
  guint stack_pointer;
  guint frame_pointer;
  guint8 perf_registers[EMBER_REGISTER_LIMIT]; /* the bit of each in perf's mask */
  guint8 perf_pc;
  gboolean calls_push_return_address;
} EmberArchitecture;

typedef struct
{
  guint64 pc;
  guint64 values[EMBER_REGISTER_LIMIT];
  guint32 known; /* a bit for each of the values */
} EmberRegisters;

/* Returns: (transfer none) (nullable) */
const EmberArchitecture *ember_architecture_find (const char *name);

/* @values has a word for each bit of @mask. Returns: whether they suffice to start unwinding. */
gboolean ember_architecture_read_registers (const EmberArchitecture *self,
                                            guint64 mask,
                                            EmberReader values,
                                            EmberRegisters *registers);
