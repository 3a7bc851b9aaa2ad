#include "cli-exhibit.h"

#include <glib/gi18n.h>

#include "cli-bundle.h"
#include "cli-note.h"
#include "ember-error.h"

GOptionEntry *
cli_exhibit_add_options (CliExhibit *self, const GOptionEntry *entries)
{
  const GOptionEntry own[] = {
    { "title", 0, 0, G_OPTION_ARG_FILENAME, &self->title,
      N_ ("Its heading; by default the trace’s file name"), N_ ("TEXT") },
    { "note", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->notes,
      N_ ("Put a note on a method, a type, or a range such as time:1s..2s; repeatable"), N_ ("METHOD=TEXT") },
    { "no-saved-notes", 0, 0, G_OPTION_ARG_NONE, &self->skips_saved_notes,
      N_ ("Leave out the notes that were made in the window") },
    { "type", 0, 0, G_OPTION_ARG_STRING, &self->heap_type,
      N_ ("The type whose retention to show; by default the likeliest leak"), N_ ("TYPE") },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &self->is_dark, N_ ("Draw on a dark background") },
    { "include-private", 0, 0, G_OPTION_ARG_NONE, &self->shows_private,
      N_ ("Show paths, URLs, SQL, messages, command lines and host names") },
    { "redact", 0, 0, G_OPTION_ARG_NONE, &self->redacts, N_ ("Leave those out, as is the default") },
    { NULL },
  };
  g_autoptr (GArray) all = g_array_new (FALSE, FALSE, sizeof (GOptionEntry));

  for (; entries->long_name != NULL; entries++)
    g_array_append_vals (all, entries, 1);
  g_array_append_vals (all, own, G_N_ELEMENTS (own));
  return cli_baseline_add_options (&self->baseline, (const GOptionEntry *) all->data);
}

static gboolean
check (const CliExhibit *self, const CliInvocation *invocation, GError **error)
{
  g_autoptr (GFile) source = g_file_new_for_path (invocation->path);
  g_autoptr (GFile) destination = g_file_new_for_path (self->output);
  const char *problem = self->redacts && self->shows_private
                            ? _ ("Choose either --redact or --include-private")
                        : g_file_equal (source, destination)
                            ? _ ("This is the trace itself, which would be lost. Choose another name.")
                            : NULL;

  if (problem != NULL)
    g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE, problem);
  return problem == NULL;
}

EmberExhibit *
cli_exhibit_open (const CliExhibit *self,
                  CliInvocation *invocation,
                  EmberPictureOptions *options,
                  GError **error)
{
  g_autoptr (EmberReview) review = check (self, invocation, error) && cli_invocation_open (invocation, error)
                                       ? cli_review_new (invocation, &self->baseline, error)
                                       : NULL;

  if (review == NULL)
    return NULL;
  if (self->skips_saved_notes)
    g_ptr_array_set_size (review->notes, 0);
  for (char **note = self->notes; note != NULL && *note != NULL; note++)
    if (!cli_review_add_note (review, *note, error))
      return NULL;
  cli_invocation_warn (invocation);

  *options = ember_picture_options_new (review->trace, review->viewpoint);
  options->title = self->title != NULL ? g_utf8_make_valid (self->title, -1) : NULL;
  options->is_dark = self->is_dark;
  options->shows_private = self->shows_private;
  if (self->heap_type != NULL)
    {
      g_free (options->heap_type);
      options->heap_type = g_strdup (self->heap_type);
    }
  return ember_exhibit_new (review);
}

void
cli_exhibit_clear (CliExhibit *self)
{
  g_free (self->output);
  g_free (self->title);
  g_free (self->heap_type);
  g_strfreev (self->notes);
  cli_baseline_clear (&self->baseline);
}
