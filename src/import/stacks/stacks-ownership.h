#pragma once

#include "stacks/stacks-names.h"

/* For code that is not .NET, its name and the place of its source are all there is to go by. */

EmberOwner stacks_guess_owner (const StacksFrame *frame);

/* Returns: (transfer full): the Go package of @frame, or else the name of its file. */
char *stacks_dup_module (const StacksFrame *frame);
