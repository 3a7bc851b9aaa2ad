#pragma once

#include "cli-baseline.h"
#include "ember-exhibit.h"

/* The flags that `render` and `report` share. */
typedef struct
{
  char *output;
  char *title;
  char *heap_type;
  GStrv notes;
  gboolean is_dark;
  gboolean skips_saved_notes;
  gboolean shows_private;
  gboolean redacts;
  CliBaseline baseline;
} CliExhibit;

/* Returns: (transfer full): @entries, followed by those flags but for -o. */
GOptionEntry *cli_exhibit_add_options (CliExhibit *self, const GOptionEntry *entries);

/* Opens @invocation and its baseline, prints their warnings and fills in @options.
 * Returns: (transfer full): the exhibit, or NULL with @error set. */
EmberExhibit *cli_exhibit_open (const CliExhibit *self,
                                CliInvocation *invocation,
                                EmberPictureOptions *options,
                                GError **error);

void cli_exhibit_clear (CliExhibit *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (CliExhibit, cli_exhibit_clear)
