#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-exhibit.h"
#include "ember-error.h"
#include "ember-vocabulary.h"

#define SMALLEST_SIDE 200
#define SCALE_LIMIT 4
#define NOT_GIVEN G_MININT

typedef struct
{
  char *view_name;
  char *size;
  char *kind_name;
  char *grouping_name;
  int scale;
  gboolean is_inverted;
  gboolean has_timeline;
  gboolean has_top_rows;

  /* What the words above come to. */
  int view;
  int grouping;
  EmberSpanKinds kinds;
  EmberPictureFormat format;
  gint64 width;
  gint64 height;
} Flags;

static void
flags_clear (Flags *self)
{
  g_free (self->view_name);
  g_free (self->size);
  g_free (self->kind_name);
  g_free (self->grouping_name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Flags, flags_clear)

static gboolean
parse_size (Flags *self, GError **error)
{
  g_auto (GStrv) sides = g_strsplit_set (self->size, "xX", -1);
  guint n_sides = g_strv_length (sides);
  gint64 limit = EMBER_PICTURE_SIDE_LIMIT / self->scale;

  if ((n_sides == 1 || n_sides == 2) &&
      g_ascii_string_to_signed (sides[0], 10, SMALLEST_SIDE, limit, &self->width, NULL) &&
      (n_sides == 1 || g_ascii_string_to_signed (sides[1], 10, SMALLEST_SIDE, limit, &self->height, NULL)))
    return TRUE;
  g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
               _ ("--size cannot be “%s”. It takes a size such as 1200x800, or only a width, from %d to %d."),
               self->size, SMALLEST_SIDE, (int) limit);
  return FALSE;
}

static gboolean
parse_kind (Flags *self, GError **error)
{
  self->kinds = ember_span_kinds_named (self->kind_name) & EMBER_TIMELINE_KINDS;
  if (self->kinds == 0)
    g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE, _ ("%s cannot be “%s”. It takes: %s"), "--kind",
                 self->kind_name, "gc, lock, wait, io, request, query, exception, jit");
  return self->kinds != 0;
}

static gboolean
check (Flags *self, const char *output, GError **error)
{
  if ((self->view = cli_choose ("--view", self->view_name, ember_view_names, error)) < 0 ||
      (self->grouping = cli_choose ("--group", self->grouping_name, ember_event_grouping_names, error)) < 0)
    return FALSE;
  if (output == NULL || !ember_picture_format_of_name (output, &self->format))
    {
      g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                           _ ("Give -o a file name that ends in .png, .svg or .pdf"));
      return FALSE;
    }
  if (self->scale == NOT_GIVEN)
    self->scale = self->format == EMBER_PICTURE_PNG && self->size == NULL ? 2 : 1;
  if (self->scale < 1 || self->scale > SCALE_LIMIT)
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE, _ ("--scale takes a number from 1 to %d"),
                   SCALE_LIMIT);
      return FALSE;
    }
  return (self->size == NULL || parse_size (self, error)) &&
         (self->kind_name == NULL || parse_kind (self, error));
}

/* What is not given stays as the trace suggests, or as a bundle was saved. */
static void
apply (const Flags *self, EmberPictureOptions *options)
{
  if (self->view_name != NULL && options->view != (EmberPictureView) self->view)
    {
      options->view = self->view;
      options->is_inverted = FALSE;
    }
  if (self->grouping_name != NULL)
    options->event_grouping = self->grouping;
  if (self->kinds != 0)
    options->span_kinds = self->kinds;
  options->is_inverted |= self->is_inverted;
  options->has_timeline = self->has_timeline;
  options->has_top_rows = self->has_top_rows;
  options->format = self->format;
  options->width = (int) self->width;
  options->height = (int) self->height;
  options->scale = self->scale;
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_auto (Flags) flags = { .scale = NOT_GIVEN, .width = EMBER_PICTURE_WIDTH };
  g_auto (CliExhibit) shared = { 0 };
  g_auto (EmberPictureOptions) options = { 0 };
  const GOptionEntry own[] = {
    { "view", 0, 0, G_OPTION_ARG_STRING, &flags.view_name,
      N_ ("What to draw: flame, tree, timeline, retention, summary, methods, object-types, events, "
          "heap-types or dominators"),
      N_ ("VIEW") },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &shared.output,
      N_ ("The picture to write: .png, .svg or .pdf"), N_ ("FILE") },
    { "size", 0, 0, G_OPTION_ARG_STRING, &flags.size,
      N_ ("Its size; by default 900 wide and as tall as it needs"), "W[xH]" },
    { "scale", 0, 0, G_OPTION_ARG_INT, &flags.scale,
      N_ ("Multiply its pixels; by default 2 for a PNG without --size, or else 1"), "N" },
    { "inverted", 0, 0, G_OPTION_ARG_NONE, &flags.is_inverted,
      N_ ("Begin at the innermost frames, with their callers beneath") },
    { "with-timeline", 0, 0, G_OPTION_ARG_NONE, &flags.has_timeline,
      N_ ("Draw the timeline above the view") },
    { "with-top-rows", 0, 0, G_OPTION_ARG_NONE, &flags.has_top_rows,
      N_ ("List the costliest methods or types beneath the view") },
    { "kind", 0, 0, G_OPTION_ARG_STRING, &flags.kind_name, N_ ("The events to list, such as gc or query"),
      N_ ("KIND") },
    { "group", 0, 0, G_OPTION_ARG_STRING, &flags.grouping_name, N_ ("How to group events"),
      "none|name|stack" },
    { NULL },
  };
  g_autofree GOptionEntry *entries = cli_exhibit_add_options (&shared, own);
  g_autoptr (EmberExhibit) exhibit = NULL;
  g_autoptr (GBytes) picture = NULL;

  if (!cli_invocation_parse (invocation, &cli_render_command, entries, 0, argv, error) ||
      !check (&flags, shared.output, error) ||
      (exhibit = cli_exhibit_open (&shared, invocation, &options, error)) == NULL)
    return FALSE;
  apply (&flags, &options);
  picture = ember_exhibit_draw (exhibit, &options, NULL, error);
  if (picture == NULL)
    g_prefix_error (error, "%s: ", invocation->file_name);
  return picture != NULL && g_file_set_contents (shared.output, g_bytes_get_data (picture, NULL),
                                                 (gssize) g_bytes_get_size (picture), error);
}

const CliCommand cli_render_command = { "render", N_ ("Draw a view into a picture"), run };
