#pragma once

#include "ember-index-writer.h"

/* Returns: (transfer full): what a module is called: "libc.so.6" for "/usr/lib/libc.so.6 (deleted)". */
char *native_module_name (const char *path);

/* The same for a whole trace. Each distinct function is added once, at the end, when it is known
 * whose code is the user's. The texts may be any bytes. */
typedef struct _NativeFunctions NativeFunctions;

NativeFunctions *native_functions_new (EmberIndexWriter *writer);

/* With @spelling NULL the frame is unresolved, and goes by its module and @offset. Returns: a new frame. */
guint32 native_functions_add_frame (NativeFunctions *self,
                                    const char *spelling,
                                    const char *module_path,
                                    guint64 offset,
                                    gboolean is_inferred);

/* For a frame that was added before its name was known. With @spelling NULL it is unresolved. */
void native_functions_name_frame (NativeFunctions *self,
                                  guint32 frame,
                                  const char *spelling,
                                  const char *module_path,
                                  guint64 offset);

/* Returns: the stack that stands for callers that were not recorded. */
guint32 native_functions_get_cut_stack (NativeFunctions *self);

/* Returns: (transfer none): the .NET assembly that has Main(), or an empty string. */
const char *native_functions_finish (NativeFunctions *self);
void native_functions_free (NativeFunctions *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (NativeFunctions, native_functions_free)
