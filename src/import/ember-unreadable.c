#include "ember-unreadable.h"

#include <glib/gi18n.h>

#include "ember-json.h"

#define MAGIC(offset, bytes)          \
  {                                   \
    offset, bytes, sizeof (bytes) - 1 \
  }

#define ETL                                                                                                 \
  N_ ("This is an ETW trace (.etl), which Emberline does not read. Open its stacks in PerfView and choose " \
      "Save View As with the speedscope format, or record with “dotnet-trace collect”.")
#define DIAGSESSION                                                                                            \
  N_ ("This is a Visual Studio diagnostics session (.diagsession), which Emberline does not read. Open its "   \
      "stacks in PerfView and choose Save View As with the speedscope format, or record with “dotnet-trace " \
      "collect”.")
#define CORE_DUMP                                                                                             \
  N_ ("This is a core dump, which Emberline does not read. For the heap, run “dotnet-gcdump collect” or " \
      "“emberline-cli snapshot” on the live process; to look into the dump, use “dotnet-dump analyze”.")
#define PACKED \
  N_ ("This file is packed with xz or bzip2, and only gzip and zstd are unpacked. Unpack it first.")

typedef struct
{
  gsize offset;
  const char *bytes;
  gsize length;
} Magic;

/* The first row to match wins, and all that it gives must match. The name counts only after the content. */
static const struct
{
  const char *explanation;
  Magic magics[2];
  const char *text; /* anywhere in the head */
  const char *json_key;
  const char *suffix;
} formats[] = {
  /* After the header of the first buffer comes a system event, of 32 or 64 bits. */
  { ETL, { MAGIC (0, "\0"), MAGIC (72, "\x02\0\x01\xc0") } },
  { ETL, { MAGIC (0, "\0"), MAGIC (72, "\x02\0\x02\xc0") } },
  { DIAGSESSION, { MAGIC (0, "PK\3\4") }, "metadata.xml" },
  { DIAGSESSION, { MAGIC (0, "PK\3\4") }, "sc.user_aux.etl" },
  { ETL, { MAGIC (0, "PK\3\4") }, ".etl" },
  { CORE_DUMP, { MAGIC (0, "\177ELF"), MAGIC (16, "\4\0") } },
  { CORE_DUMP, { MAGIC (0, "MDMP") } },
  { CORE_DUMP, { MAGIC (0, "\xcf\xfa\xed\xfe"), MAGIC (12, "\4\0") } },
  { N_ ("This is a program or a library, not a trace. To profile it, use “emberline-cli record”."),
    { MAGIC (0, "\177ELF") } },
  { N_ ("This is a Java Flight Recorder file, which Emberline does not read. Turn it into collapsed stacks "
        "with async-profiler’s “jfrconv”."),
    { MAGIC (0, "FLR\0") } },
  { N_ ("This is a Firefox Profiler file, which Emberline does not read. Open the recording that it was made "
        "from, such as a perf.data."),
    .text = "\"interval\"", .json_key = "meta" },
  { N_ ("This is a V8 profile in a form that Emberline does not read: a sampled heap profile, or a CPU "
        "profile from before 2016. Record with “node --cpu-prof”, or take a heap snapshot."),
    .text = "\"functionName\"", .json_key = "head" },
  { PACKED, { MAGIC (0, "\3757zXZ") } },
  { PACKED, { MAGIC (0, "BZh"), MAGIC (4, "1AY&SY") } },
  { ETL, .suffix = ".etl" },
  { DIAGSESSION, .suffix = ".diagsession" },
  { N_ ("This is a Perfetto protobuf trace, which Emberline does not read. Convert it with “traceconv "
        "json”."),
    .suffix = ".pftrace" },
  { N_ ("This is a ZIP archive. Unpack it, and open the trace inside."), { MAGIC (0, "PK\3\4") } },
};

static gboolean
has_magic (EmberReader head, Magic magic)
{
  return magic.bytes == NULL || ember_head_has_magic (head, magic.offset, magic.bytes, magic.length);
}

const char *
ember_explain_unreadable (EmberSource *source)
{
  EmberReader head = ember_source_get_head (source);
  g_autofree char *uri = g_file_get_uri (ember_source_get_file (source));
  g_autofree char *name = g_ascii_strdown (uri, -1);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (has_magic (head, formats[i].magics[0]) && has_magic (head, formats[i].magics[1]) &&
        (formats[i].text == NULL ||
         memmem (head.position, head.remaining, formats[i].text, strlen (formats[i].text)) != NULL) &&
        (formats[i].json_key == NULL || ember_json_head_has_key (head, formats[i].json_key)) &&
        (formats[i].suffix == NULL || g_str_has_suffix (name, formats[i].suffix)))
      return _ (formats[i].explanation);
  return NULL;
}
