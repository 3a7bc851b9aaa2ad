#include "perf-chain.h"

/* It leaves a chain small enough for one record. */
#define LENGTH_LIMIT 4000

typedef struct
{
  GArray *chain;
  PerfPlaces *places;
  const PerfSpace *space;
  EmberUnwinder unwinder;
} Walk;

static void
append (GArray *chain, guint64 word)
{
  g_array_append_val (chain, word);
}

/* Returns: how many addresses there were. */
static guint
append_recorded (GArray *chain, EmberReader words)
{
  guint start = chain->len;
  guint length = MIN (words.remaining / sizeof (guint64), LENGTH_LIMIT);
  guint64 *all = (guint64 *) g_array_set_size (chain, start + length)->data;
  guint n_addresses = 0;
  guint n_kept = 0;

  for (guint i = 0; i < length; i++)
    {
      guint64 word = ember_reader_u64 (&words);

      all[start + n_kept] = word;
      n_addresses += !perf_chain_is_mark (word);
      n_kept += word != 0;
    }
  g_array_set_size (chain, start + n_kept);
  if (words.remaining > 0)
    append (chain, PERF_CHAIN_CUT);
  return n_addresses;
}

/* Takes the user's part off the end of @words. Returns: that part, without its mark. */
static EmberReader
split_off_user_part (EmberReader *words)
{
  EmberReader rest = *words;

  while (rest.remaining > 0)
    if (ember_reader_u64 (&rest) == PERF_CONTEXT_USER)
      {
        words->remaining -= rest.remaining + sizeof (guint64);
        break;
      }
  return rest;
}

static gboolean
is_code (const Walk *walk, guint64 address)
{
  return perf_space_find (walk->space, address) != NULL;
}

/* JIT compilers give small leaves no frame, and no rules say so. Following the frame pointer from
 * there would skip the caller. */
static gboolean
step_out_of_frameless_leaf (Walk *walk)
{
  EmberUnwinder caller = walk->unwinder;

  if (!ember_unwinder_assume_no_frame (&caller) || !is_code (walk, caller.registers.pc - 1))
    return FALSE;
  walk->unwinder = caller;
  append (walk->chain, PERF_CHAIN_INFERRED);
  return TRUE;
}

static EmberUnwindResult
step (Walk *walk)
{
  EmberUnwinder *unwinder = &walk->unwinder;
  const EmberUnwindRule *rule = perf_places_find_rule (
      walk->places, walk->space, unwinder->registers.pc - unwinder->is_at_call, unwinder->architecture);
  EmberUnwindResult result;

  if (rule != NULL)
    result = ember_unwinder_follow_rule (unwinder, rule);
  else if (step_out_of_frameless_leaf (walk))
    result = EMBER_UNWIND_STEPPED;
  else
    result = ember_unwinder_follow_frame_pointer (unwinder);

  if (result == EMBER_UNWIND_STEPPED && !is_code (walk, unwinder->registers.pc - unwinder->is_at_call))
    return EMBER_UNWIND_LOST;
  return result;
}

static EmberUnwindResult
unwind (Walk *walk)
{
  EmberUnwindResult result = EMBER_UNWIND_STEPPED;

  while (result == EMBER_UNWIND_STEPPED)
    {
      if (!walk->unwinder.is_at_call)
        append (walk->chain, PERF_CONTEXT_USER);
      append (walk->chain, walk->unwinder.registers.pc);
      result = walk->chain->len < LENGTH_LIMIT ? step (walk) : EMBER_UNWIND_RAN_OUT;
    }
  return result;
}

/* The kernel's walk along frame pointers misses callers, but does not end where the copy does. It
 * takes over at the link that the unwinding has come to. Returns: whether there was more of it. */
static gboolean
continue_from_recorded (Walk *walk, const EmberUnwinder *start, EmberReader recorded)
{
  const EmberArchitecture *architecture = start->architecture;
  const guint64 *values = walk->unwinder.registers.values;
  int n_links = ember_unwinder_count_links (start, values[architecture->frame_pointer]);
  guint length = walk->chain->len;

  if (n_links < 0 || values[architecture->frame_pointer] < values[architecture->stack_pointer])
    return FALSE;
  ember_reader_take (&recorded, (n_links + 1) * sizeof (guint64));
  while (recorded.remaining > 0 && walk->chain->len < LENGTH_LIMIT)
    {
      guint64 address = ember_reader_u64 (&recorded);

      if (!is_code (walk, address - 1))
        break;
      append (walk->chain, address);
    }
  return walk->chain->len > length;
}

static guint64
context_of (const PerfEntry *sample)
{
  switch (sample->record.misc & PERF_RECORD_MISC_CPUMODE_MASK)
    {
    case PERF_RECORD_MISC_KERNEL:
      return PERF_CONTEXT_KERNEL;
    case PERF_RECORD_MISC_CPUMODE_UNKNOWN:
    case PERF_RECORD_MISC_USER:
      return PERF_CONTEXT_USER;
    default:
      return PERF_CONTEXT_GUEST;
    }
}

/* Without a recorded chain, or without its kernel part, the sample's own address is all there is. */
static void
begin_chain (GArray *chain, const PerfEntry *sample, EmberReader recorded, gboolean has_user_part)
{
  if (recorded.remaining > sizeof (guint64) || sample->ip == 0 ||
      (has_user_part && context_of (sample) == PERF_CONTEXT_USER))
    return;
  append (chain, context_of (sample));
  append (chain, sample->ip);
}

void
perf_chain_build (GArray *chain,
                  const PerfEntry *sample,
                  PerfPlaces *places,
                  const PerfSpace *space,
                  const EmberArchitecture *architecture)
{
  const struct perf_event_attr *attributes = &sample->event->attributes;
  guint depth_limit = attributes->sample_max_stack > 0 ? attributes->sample_max_stack : PERF_MAX_STACK_DEPTH;
  EmberReader kernel_part = sample->chain;
  EmberReader user_part = split_off_user_part (&kernel_part);
  EmberUnwinder start = { architecture, .stack = sample->stack };
  gboolean can_unwind = architecture != NULL && sample->stack.remaining > 0 &&
                        ember_architecture_read_registers (architecture, attributes->sample_regs_user,
                                                           sample->registers, &start.registers);
  gboolean is_cut;

  begin_chain (g_array_set_size (chain, 0), sample, kernel_part, can_unwind || user_part.remaining > 0);
  if (can_unwind)
    {
      guint n_recorded = append_recorded (chain, kernel_part) + user_part.remaining / sizeof (guint64);
      Walk walk;

      start.stack_start = start.registers.values[architecture->stack_pointer];
      walk = (Walk){ chain, places, space, start };
      is_cut = unwind (&walk) == EMBER_UNWIND_RAN_OUT &&
               (!continue_from_recorded (&walk, &start, user_part) || n_recorded == depth_limit);
    }
  else
    is_cut = append_recorded (chain, sample->chain) == depth_limit && depth_limit > 1;
  if (is_cut)
    append (chain, PERF_CHAIN_CUT);
}
