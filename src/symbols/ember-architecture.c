#include "ember-architecture.h"

static const EmberArchitecture architectures[] = {
  {
      .name = "x86_64",
      .n_registers = 16,
      .stack_pointer = 7,
      .frame_pointer = 6,
      /* rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, then r8 to r15 */
      .perf_registers = { 0, 3, 2, 1, 4, 5, 6, 7, 16, 17, 18, 19, 20, 21, 22, 23 },
      .perf_pc = 8,
      .calls_push_return_address = TRUE,
  },
};

const EmberArchitecture *
ember_architecture_find (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (architectures); i++)
    if (g_str_equal (architectures[i].name, name))
      return &architectures[i];
  return NULL;
}

gboolean
ember_architecture_read_registers (const EmberArchitecture *self,
                                   guint64 mask,
                                   EmberReader values,
                                   EmberRegisters *registers)
{
  guint64 by_bit[64] = { 0 };

  for (guint64 rest = mask; rest != 0; rest &= rest - 1)
    by_bit[__builtin_ctzll (rest)] = ember_reader_u64 (&values);
  *registers = (EmberRegisters){ by_bit[self->perf_pc] };
  for (guint i = 0; i < self->n_registers; i++)
    {
      registers->values[i] = by_bit[self->perf_registers[i]];
      registers->known |= (guint32) (mask >> self->perf_registers[i] & 1) << i;
    }
  return !values.failed && registers->pc != 0 && (registers->known >> self->stack_pointer & 1);
}
