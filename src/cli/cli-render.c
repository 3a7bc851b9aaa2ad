#include <glib/gi18n.h>

#include "cli-commands.h"
#include "ember-error.h"
#include "ember-picture.h"

#define DEFAULT_WIDTH 1200
#define SMALLEST_SIDE 200
#define SCALE_LIMIT 4

static const char *const views[] = { "flame", "tree", "timeline", NULL };
static const char *const extensions[] = { ".png", ".svg", ".pdf", NULL };

static gboolean
parse_size (const char *text, EmberPictureOptions *options, GError **error)
{
  g_auto (GStrv) sides = g_strsplit_set (text, "xX", -1);
  gint64 limit = (gint64) (EMBER_PICTURE_SIDE_LIMIT / options->scale);
  gint64 width;
  gint64 height;

  if (g_strv_length (sides) != 2 ||
      !g_ascii_string_to_signed (sides[0], 10, SMALLEST_SIDE, limit, &width, NULL) ||
      !g_ascii_string_to_signed (sides[1], 10, SMALLEST_SIDE, limit, &height, NULL))
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                   _ ("--size cannot be “%s”. It takes a size such as 1200x800, with sides from %d to %d."),
                   text, SMALLEST_SIDE, (int) limit);
      return FALSE;
    }
  options->width = (int) width;
  options->height = (int) height;
  return TRUE;
}

static gboolean
choose_format (const char *output, EmberPictureOptions *options, GError **error)
{
  const char *extension = output != NULL ? strrchr (output, '.') : NULL;

  for (int i = 0; extension != NULL && extensions[i] != NULL; i++)
    if (g_ascii_strcasecmp (extension, extensions[i]) == 0)
      {
        options->format = i;
        return TRUE;
      }
  g_set_error_literal (error, EMBER_ERROR, EMBER_ERROR_USAGE,
                       _ ("Give -o a file name that ends in .png, .svg or .pdf"));
  return FALSE;
}

static gboolean
choose_view (const char *name, int scale, EmberPictureOptions *options, GError **error)
{
  int view = cli_choose ("--view", name, views, error);

  if (view < 0)
    return FALSE;
  if (scale < 1 || scale > SCALE_LIMIT)
    {
      g_set_error (error, EMBER_ERROR, EMBER_ERROR_USAGE, _ ("--scale takes a number from 1 to %d"),
                   SCALE_LIMIT);
      return FALSE;
    }
  options->view = view;
  options->scale = scale;
  return TRUE;
}

static gboolean
write_picture (const CliInvocation *invocation,
               const EmberPictureOptions *options,
               const char *output,
               GError **error)
{
  g_autoptr (GBytes) picture = ember_picture_render (invocation->trace, &invocation->query, options, error);

  cli_invocation_warn (invocation);
  return picture != NULL && g_file_set_contents (output, g_bytes_get_data (picture, NULL),
                                                 (gssize) g_bytes_get_size (picture), error);
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_autofree char *view = NULL;
  g_autofree char *size = NULL;
  g_autofree char *title = NULL;
  g_autofree char *output = NULL;
  EmberPictureOptions options = { .width = DEFAULT_WIDTH };
  int scale = 1;
  const GOptionEntry entries[] = {
    { "view", 0, 0, G_OPTION_ARG_STRING, &view, N_ ("What to draw"), "flame|tree|timeline" },
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_ ("The picture to write: .png, .svg or .pdf"),
      N_ ("FILE") },
    { "size", 0, 0, G_OPTION_ARG_STRING, &size, N_ ("Its size; by default 1200 wide and as tall as it needs"),
      "WxH" },
    { "scale", 0, 0, G_OPTION_ARG_INT, &scale, N_ ("Multiply its pixels, for sharp screens"), "N" },
    { "title", 0, 0, G_OPTION_ARG_STRING, &title, N_ ("Its heading; by default the trace’s file name"),
      N_ ("TEXT") },
    { "dark", 0, 0, G_OPTION_ARG_NONE, &options.is_dark, N_ ("Draw on a dark background") },
    { "inverted", 0, 0, G_OPTION_ARG_NONE, &options.is_inverted,
      N_ ("Begin at the innermost frames, with their callers beneath") },
    { NULL },
  };

  if (!cli_invocation_parse (invocation, &cli_render_command, entries, 0, argv, error) ||
      !choose_view (view, scale, &options, error) || !choose_format (output, &options, error) ||
      (size != NULL && !parse_size (size, &options, error)) || !cli_invocation_open (invocation, error))
    return FALSE;

  if (title == NULL)
    title = g_path_get_basename (invocation->file_name);
  options.title = title;
  return write_picture (invocation, &options, output, error);
}

const CliCommand cli_render_command = { "render", N_ ("Draw a view into a picture"), run };
