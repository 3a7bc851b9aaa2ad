#include "findings/ember-loop.h"

#define CHAIN_LIMIT 32

/* The own methods that really call each other on a stack, innermost first. Beyond the place where
 * an await resumed, the frames are those of whatever finished, and no callers. */
typedef struct
{
  guint32 methods[CHAIN_LIMIT];
  guint length;
  gboolean was_resumed;
  guint32 finished; /* the own method beyond that place */
} Chain;

static Chain
read_chain (const EmberInquiry *inquiry, guint32 stack)
{
  const EmberIndex *index = inquiry->trace->index;
  Chain self = { 0 };

  for (; stack != 0 && self.length < CHAIN_LIMIT; stack = ember_index_stack (index, stack)->parent)
    {
      guint32 function = ember_index_stack (index, stack)->function;

      if (ember_index_function (index, function)->owner == EMBER_OWNER_MINE)
        self.methods[self.length++] = inquiry->methods->symbol_of_function[function];
      else if (self.length > 0 && (ember_inquiry_call (inquiry, function).places & EMBER_RESUMES))
        {
          self.was_resumed = TRUE;
          self.finished = ember_inquiry_stack (inquiry, stack)->method;
          break;
        }
    }
  return self;
}

static gboolean
has_method (const Chain *chain, guint32 method)
{
  for (guint i = 0; i < chain->length; i++)
    if (chain->methods[i] == method)
      return TRUE;
  return FALSE;
}

/* A loop that awaits each call is the method that is resumed to make the next. */
static guint32
find_awaiting_loop (const EmberInquiry *inquiry, const EmberSpan *const *calls, guint n_calls)
{
  Chain first = read_chain (inquiry, calls[0]->stack);

  for (guint i = 1; i < MIN (n_calls, CHAIN_LIMIT); i++)
    {
      Chain chain = read_chain (inquiry, calls[i]->stack);

      if (chain.was_resumed && (chain.length < first.length || calls[i]->thread != calls[0]->thread ||
                                has_method (&chain, chain.finished)))
        return chain.methods[chain.length - 1];
    }
  return 0;
}

/* A method that fetches a list and then its items through the same type is where the stacks part. */
static guint32
find_fork (const EmberInquiry *inquiry, const Chain *repeat, const EmberSpan *lead)
{
  Chain before = read_chain (inquiry, lead->stack);

  if (before.length == 0 || before.methods[0] == repeat->methods[0] ||
      !g_str_equal (ember_inquiry_method (inquiry, before.methods[0])->type,
                    ember_inquiry_method (inquiry, repeat->methods[0])->type))
    return 0;
  for (guint i = 1; i < repeat->length; i++)
    if (has_method (&before, repeat->methods[i]))
      return repeat->methods[i] != before.methods[0] ? repeat->methods[i] : 0;
  return 0;
}

guint32
ember_inquiry_find_loop (const EmberInquiry *self,
                         const EmberSpan *const *calls,
                         guint n_calls,
                         const EmberSpan *lead)
{
  Chain first = read_chain (self, calls[0]->stack);
  guint32 method = find_awaiting_loop (self, calls, n_calls);

  if (method == 0 && lead != NULL && first.length > 0)
    method = find_fork (self, &first, lead);
  return method != 0 ? method : ember_inquiry_stack (self, calls[n_calls - 1]->stack)->method;
}
