#include "findings/ember-call-shape.h"

#include <glib/gi18n.h>
#include <string.h>

#include "ember-id-map.h"

#define SHOWN_LENGTH 90
#define SHOWN_END 50

static gboolean
is_in_word (char c)
{
  return g_ascii_isalnum (c) || c == '_' || (guchar) c >= 0x80;
}

/* A list of values is one value, so that IN (1, 2) and IN (3) are the same. */
static void
append_placeholder (GString *shape)
{
  gsize end = shape->len;

  while (end > 0 && (shape->str[end - 1] == ' ' || shape->str[end - 1] == ','))
    end--;
  if (end > 0 && shape->str[end - 1] == '?')
    g_string_truncate (shape, end);
  else
    g_string_append_c (shape, '?');
}

char *
ember_shape_of_query (const char *text)
{
  GString *shape = g_string_new (NULL);

  for (const char *c = text; *c != '\0';)
    {
      gboolean begins_word = c == text || !is_in_word (c[-1]);

      if (*c == '\'')
        {
          c += 1 + strcspn (c + 1, "'");
          c += *c != '\0';
          append_placeholder (shape);
        }
      else if (begins_word && (g_ascii_isdigit (*c) || ((*c == '@' || *c == '$') && is_in_word (c[1]))))
        {
          for (c++; is_in_word (*c) || (*c == '.' && g_ascii_isdigit (c[1]));)
            c++;
          append_placeholder (shape);
        }
      else
        g_string_append_c (shape, *c++);
    }
  return g_string_free (shape, FALSE);
}

static gboolean
looks_like_id (const char *segment)
{
  gboolean is_version = segment[0] == 'v' && strspn (segment + 1, "0123456789.") == strlen (segment + 1);

  return strpbrk (segment, "0123456789") != NULL && !is_version;
}

char *
ember_shape_of_url (const char *url, gboolean is_loose)
{
  g_autofree char *without_query = g_strndup (url, strcspn (url, "?"));
  g_auto (GStrv) segments = g_strsplit (without_query, "/", -1);
  guint n_segments = g_strv_length (segments);
  guint first = strstr (without_query, "://") != NULL ? 3 : 1;

  for (guint i = first; i < n_segments; i++)
    if (looks_like_id (segments[i]) || (is_loose && i > first && i == n_segments - 1))
      {
        g_free (segments[i]);
        segments[i] = g_strdup ("{id}");
      }
  return g_strjoinv ("/", segments);
}

static void
group_free (gpointer data)
{
  EmberCallGroup *group = data;

  g_free (group->shape);
  g_ptr_array_unref (group->calls);
  g_free (group);
}

/* Takes over @shape. Returns: the position of its group, plus 1. */
static guint32
intern_group (GPtrArray *groups, GHashTable *positions, char *shape)
{
  guint32 position = GPOINTER_TO_UINT (g_hash_table_lookup (positions, shape));

  if (position != 0)
    {
      g_free (shape);
      return position;
    }
  g_ptr_array_add (groups,
                   g_memdup2 (&(EmberCallGroup){ shape, g_ptr_array_new () }, sizeof (EmberCallGroup)));
  g_hash_table_insert (positions, shape, GUINT_TO_POINTER (groups->len));
  return groups->len;
}

GPtrArray *
ember_inquiry_group_calls (const EmberInquiry *self, gboolean is_loose)
{
  g_autoptr (GPtrArray) calls = ember_inquiry_list_spans (self, EMBER_CALL_KINDS);
  g_autoptr (GHashTable) positions = g_hash_table_new (g_str_hash, g_str_equal);
  g_auto (EmberIdMap) position_of_text = { 0 };
  GPtrArray *groups = g_ptr_array_new_with_free_func (group_free);

  for (guint i = 0; i < calls->len; i++)
    {
      EmberSpan *call = g_ptr_array_index (calls, i);
      guint32 id = call->group != 0 ? call->group : call->name;
      const char *text = ember_trace_get_string (self->trace, id);
      guint32 *position = ember_id_map_slot (&position_of_text, ember_id_pair (call->kind, id));

      if (*position == 0)
        *position = intern_group (groups, positions,
                                  call->kind == EMBER_SPAN_QUERY ? ember_shape_of_query (text)
                                                                 : ember_shape_of_url (text, is_loose));
      g_ptr_array_add (((EmberCallGroup *) g_ptr_array_index (groups, *position - 1))->calls, call);
    }
  return groups;
}

/* The list of columns is the dull part of a query, and it is near the start. */
const char *
ember_say_shape (EmberInquiry *inquiry, const EmberCallGroup *group)
{
  glong length = g_utf8_strlen (group->shape, -1);
  const char *from = strstr (group->shape, " FROM ");
  const char *text = group->shape;

  if (length > SHOWN_LENGTH && g_str_has_prefix (text, "SELECT ") && from != NULL)
    text = ember_say (inquiry, g_strconcat ("SELECT …", from, NULL));
  length = g_utf8_strlen (text, -1);
  if (length > SHOWN_LENGTH)
    text = ember_say (inquiry,
                      g_strconcat (ember_say (inquiry, g_utf8_substring (text, 0, SHOWN_LENGTH - SHOWN_END)),
                                   "…", g_utf8_offset_to_pointer (text, length - SHOWN_END), NULL));
  /* Translators: a query or a URL, in quotation marks. */
  return ember_say (inquiry, g_strdup_printf (_ ("“%s”"), text));
}
