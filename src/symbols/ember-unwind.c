#include "ember-unwind.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

#define WORD_SIZE sizeof (guint64)
#define CALL_ALIGNMENT 16
#define OPERAND_LIMIT 8
/* Beyond this, a frame pointer is some other value that happens to be in its register. */
#define FRAME_SIZE_LIMIT (1 << 20)

typedef struct
{
  Dwarf_Op *operations; /* NULL if the value stays as it is */
  gsize length;
  guint target;
} Expression;

struct _EmberUnwindRule
{
  Expression frame_address;
  Expression return_address;
  gboolean is_root;
  gboolean is_signal_frame;
  guint n_saved;
  Expression saved[];
};

typedef struct
{
  const EmberUnwinder *unwinder;
  guint64 frame_address;
  guint64 operands[OPERAND_LIMIT];
  guint depth;
  EmberUnwindResult result;
} Machine;

static Expression
keep (const Dwarf_Op *operations, gsize length, guint target)
{
  return (Expression){ g_memdup2 (operations, length * sizeof *operations), length, target };
}

/* Returns: FALSE if the register has no value in the caller. */
static gboolean
read_register_rule (Dwarf_Frame *frame, guint number, Expression *expression)
{
  Dwarf_Op room[3];
  Dwarf_Op *operations = NULL;
  size_t length = 0;

  if (dwarf_frame_register (frame, (int) number, room, &operations, &length) != 0)
    return FALSE;
  *expression = keep (operations, length, number);
  return length > 0 || operations == NULL;
}

EmberUnwindRule *
ember_unwind_rule_new (Dwarf_CFI *table, guint64 address, const EmberArchitecture *architecture)
{
  g_autofree Dwarf_Frame *frame = NULL;
  Expression saved[EMBER_REGISTER_LIMIT];
  Dwarf_Op *operations;
  size_t length;
  bool is_signal_frame = false;
  guint n_saved = 0;
  EmberUnwindRule *self;

  if (dwarf_cfi_addrframe (table, address, &frame) != 0 ||
      dwarf_frame_cfa (frame, &operations, &length) != 0 || length == 0)
    return NULL;

  /* Registers without a rule count as unchanged: libdw's defaults leave out rbx, which is callee-saved. */
  for (guint number = 0; number < architecture->n_registers; number++)
    if (read_register_rule (frame, number, &saved[n_saved]) && saved[n_saved].length > 0)
      n_saved++;

  self = g_malloc0 (sizeof *self + n_saved * sizeof (Expression));
  self->frame_address = keep (operations, length, 0);
  self->is_root = !read_register_rule (frame, dwarf_frame_info (frame, NULL, NULL, &is_signal_frame),
                                       &self->return_address);
  self->is_signal_frame = is_signal_frame;
  self->n_saved = n_saved;
  memcpy (self->saved, saved, n_saved * sizeof (Expression));
  return self;
}

void
ember_unwind_rule_free (EmberUnwindRule *self)
{
  for (guint i = 0; i < self->n_saved; i++)
    g_free (self->saved[i].operations);
  g_free (self->frame_address.operations);
  g_free (self->return_address.operations);
  g_free (self);
}

static EmberUnwindResult
read_word (const EmberUnwinder *self, guint64 address, guint64 *word)
{
  EmberReader stack = self->stack;

  if (address < self->stack_start)
    return EMBER_UNWIND_LOST;
  ember_reader_take (&stack, address - self->stack_start);
  *word = ember_reader_u64 (&stack);
  return stack.failed ? EMBER_UNWIND_RAN_OUT : EMBER_UNWIND_STEPPED;
}

static guint64
fail (Machine *machine, EmberUnwindResult result)
{
  if (machine->result == EMBER_UNWIND_STEPPED)
    machine->result = result;
  return 0;
}

static guint64
pop (Machine *machine)
{
  return machine->depth > 0 ? machine->operands[--machine->depth] : fail (machine, EMBER_UNWIND_LOST);
}

static guint64
load (Machine *machine, guint64 address)
{
  guint64 word = 0;

  fail (machine, read_word (machine->unwinder, address, &word));
  return word;
}

/* The number after the last register is the pc, which the rule for PLT stubs asks for. */
static guint64
get_register (Machine *machine, guint64 number)
{
  const EmberRegisters *registers = &machine->unwinder->registers;

  if (number == machine->unwinder->architecture->n_registers)
    return registers->pc;
  return number < EMBER_REGISTER_LIMIT && (registers->known >> number & 1)
             ? registers->values[number]
             : fail (machine, EMBER_UNWIND_LOST);
}

static guint64
apply_binary (Machine *machine, guint8 code)
{
  guint64 right = pop (machine);
  guint64 left = pop (machine);

  switch (code)
    {
    case DW_OP_plus:
      return left + right;
    case DW_OP_minus:
      return left - right;
    case DW_OP_mul:
      return left * right;
    case DW_OP_and:
      return left & right;
    case DW_OP_shl:
      return right < 64 ? left << right : 0;
    case DW_OP_ge:
      return (gint64) left >= (gint64) right;
    case DW_OP_drop:
      return left;
    default:
      return fail (machine, EMBER_UNWIND_LOST);
    }
}

/* Only what compilers and glibc put in unwinding tables. */
static guint64
apply (Machine *machine, const Dwarf_Op *operation)
{
  switch (operation->atom)
    {
    case DW_OP_call_frame_cfa:
      return machine->frame_address;
    case DW_OP_plus_uconst:
      return pop (machine) + operation->number;
    case DW_OP_bregx:
      return get_register (machine, operation->number) + operation->number2;
    case DW_OP_breg0 ... DW_OP_breg31:
      return get_register (machine, operation->atom - DW_OP_breg0) + operation->number;
    case DW_OP_regx:
      return get_register (machine, operation->number);
    case DW_OP_lit0 ... DW_OP_lit31:
      return operation->atom - DW_OP_lit0;
    case DW_OP_const1u ... DW_OP_consts:
      return operation->number;
    case DW_OP_deref:
      return load (machine, pop (machine));
    case DW_OP_stack_value:
      return pop (machine);
    default:
      return apply_binary (machine, operation->atom);
    }
}

static guint64
evaluate (Machine *machine, const Expression *expression)
{
  machine->depth = 0;
  for (gsize i = 0; i < expression->length; i++)
    {
      guint64 value = apply (machine, &expression->operations[i]);

      if (machine->depth == OPERAND_LIMIT)
        return fail (machine, EMBER_UNWIND_LOST);
      machine->operands[machine->depth++] = value;
    }
  return pop (machine);
}

static guint64
recover (Machine *machine, const Expression *expression)
{
  const EmberUnwinder *unwinder = machine->unwinder;
  guint8 last;
  guint64 value;

  if (expression->length == 0)
    return get_register (machine, expression->target);
  last = expression->operations[expression->length - 1].atom;
  value = evaluate (machine, expression);
  if (last == DW_OP_stack_value || last == DW_OP_regx)
    return value;
  /* In an epilogue, the rule still names the slot of a register that has been popped. */
  if (value < unwinder->registers.values[unwinder->architecture->stack_pointer] &&
      expression->target < unwinder->architecture->n_registers)
    return get_register (machine, expression->target);
  return load (machine, value);
}

EmberUnwindResult
ember_unwinder_follow_rule (EmberUnwinder *self, const EmberUnwindRule *rule)
{
  guint stack_pointer = self->architecture->stack_pointer;
  Machine machine = { self };
  EmberRegisters caller = self->registers;

  if (rule->is_root)
    return EMBER_UNWIND_AT_ROOT;
  machine.frame_address = evaluate (&machine, &rule->frame_address);
  caller.values[stack_pointer] = machine.frame_address;
  caller.pc = recover (&machine, &rule->return_address);
  if (machine.result != EMBER_UNWIND_STEPPED)
    return machine.result;

  for (guint i = 0; i < rule->n_saved; i++)
    {
      guint target = rule->saved[i].target;

      machine.result = EMBER_UNWIND_STEPPED;
      caller.values[target] = recover (&machine, &rule->saved[i]);
      caller.known = (caller.known & ~(1U << target)) | (guint32) (machine.result == EMBER_UNWIND_STEPPED)
                                                            << target;
    }
  if (caller.pc == 0)
    return EMBER_UNWIND_AT_ROOT;
  /* Stacks grow down, so this also ends any loop. */
  if (caller.values[stack_pointer] < self->registers.values[stack_pointer] + (self->is_at_call ? 1 : 0))
    return EMBER_UNWIND_LOST;
  self->registers = caller;
  self->is_at_call = !rule->is_signal_frame;
  return EMBER_UNWIND_STEPPED;
}

EmberUnwindResult
ember_unwinder_follow_frame_pointer (EmberUnwinder *self)
{
  const EmberArchitecture *architecture = self->architecture;
  guint64 *values = self->registers.values;
  guint64 frame = values[architecture->frame_pointer];
  Machine machine = { self };
  guint64 link;
  guint64 pc;

  if (!(self->registers.known >> architecture->frame_pointer & 1) ||
      frame - values[architecture->stack_pointer] > FRAME_SIZE_LIMIT)
    return EMBER_UNWIND_LOST;
  link = load (&machine, frame);
  pc = load (&machine, frame + WORD_SIZE);
  if (machine.result != EMBER_UNWIND_STEPPED)
    return machine.result;

  values[architecture->frame_pointer] = link;
  values[architecture->stack_pointer] = frame + 2 * WORD_SIZE;
  self->registers.known = 1U << architecture->frame_pointer | 1U << architecture->stack_pointer;
  self->registers.pc = pc;
  self->is_at_call = TRUE;
  return EMBER_UNWIND_STEPPED;
}

gboolean
ember_unwinder_assume_no_frame (EmberUnwinder *self)
{
  guint64 *values = self->registers.values;
  guint64 top = values[self->architecture->stack_pointer];
  Machine machine = { self };
  guint64 pc;

  if (self->is_at_call || !self->architecture->calls_push_return_address)
    return FALSE;
  /* A call leaves the stack one word off its alignment, and setting up a frame restores that. The
   * first step of it, pushing the frame pointer, does not yet make a frame. */
  if (top % CALL_ALIGNMENT != WORD_SIZE)
    {
      if (load (&machine, top) != values[self->architecture->frame_pointer])
        return FALSE;
      top += WORD_SIZE;
    }
  if (read_word (self, top, &pc) != EMBER_UNWIND_STEPPED)
    return FALSE;
  self->registers.pc = pc;
  values[self->architecture->stack_pointer] = top + WORD_SIZE;
  self->is_at_call = TRUE;
  return TRUE;
}

int
ember_unwinder_count_links (const EmberUnwinder *self, guint64 frame_pointer)
{
  guint64 frame = self->registers.values[self->architecture->frame_pointer];
  int n_links = 0;

  for (guint64 link; frame != frame_pointer; frame = link, n_links++)
    if (read_word (self, frame, &link) != EMBER_UNWIND_STEPPED || link <= frame)
      return -1;
  return n_links;
}
