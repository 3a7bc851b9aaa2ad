#pragma once

#include "ember-index-writer.h"
#include "ember-source.h"

/* Versions 4 and 5 of EventPipe's format, as in NetTraceFormat_v5.md of microsoft/perfview. */

gboolean nettrace_recognise (EmberReader head);
gboolean nettrace_import (EmberSource *source, EmberIndexWriter *writer, GError **error);
