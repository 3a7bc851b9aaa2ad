#pragma once

#include "nettrace-framing.h"

typedef enum
{
  NETTRACE_PROVIDER_OTHER,
  NETTRACE_PROVIDER_RUNTIME,
  NETTRACE_PROVIDER_RUNDOWN, /* reuses the runtime's event ids with other meanings */
  NETTRACE_PROVIDER_SAMPLER,
  NETTRACE_PROVIDER_PRIVATE,
} NettraceProvider;

typedef enum
{
  NETTRACE_OPCODE_NONE,
  NETTRACE_OPCODE_START,
  NETTRACE_OPCODE_STOP,
} NettraceOpcode;

/* What the file says of one kind of event, completed with what we know of the runtime's. */
typedef struct
{
  guint32 metadata_id;
  NettraceProvider provider;
  char *provider_name;
  guint32 id;
  char *name;
  guint32 version;
  NettraceOpcode opcode;
  char *layout; /* see ember-payload.h */
} NettraceMetadata;

/* Returns: whether @payload was sound. Clear @self either way. */
gboolean nettrace_metadata_read (NettraceMetadata *self, EmberReader payload, const NettraceHeader *header);
void nettrace_metadata_clear (NettraceMetadata *self);

/* Returns: whether @self is the event @name of the provider @provider_name. */
gboolean nettrace_metadata_is (const NettraceMetadata *self, const char *provider_name, const char *name);
