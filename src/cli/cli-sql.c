#include <glib/gi18n.h>

#include "cli-commands.h"
#include "cli-table.h"
#include "ember-result.h"

/* For people. Programs get every row unless they ask for fewer. */
#define DEFAULT_LIMIT 1000
#define LIMIT_NOT_GIVEN G_MAXINT

/* A column of numbers is aligned as one, which its first row decides. */
static CliColumn *
columns_new (EmberStatement *statement)
{
  guint n_columns = ember_statement_count_columns (statement);
  CliColumn *columns = g_new0 (CliColumn, n_columns + 1);

  for (guint i = 0; i < n_columns; i++)
    columns[i] = (CliColumn){ NULL, "", ember_statement_get (statement, i).type != EMBER_SQL_TEXT };
  return columns;
}

static void
print_rows (EmberStatement *statement, guint limit)
{
  guint n_columns = ember_statement_count_columns (statement);
  g_autofree CliColumn *columns = columns_new (statement);
  g_autoptr (GPtrArray) titles = g_ptr_array_new_with_free_func (g_free);
  CliTable *table;
  gboolean has_more = TRUE;

  for (guint i = 0; i < n_columns; i++)
    {
      g_ptr_array_add (titles, cli_make_printable (ember_statement_get_name (statement, i)));
      columns[i].title = titles->pdata[i];
    }
  table = cli_table_begin (CLI_FOR_PEOPLE, columns, NULL, NULL);
  for (guint row = 0; row < limit && has_more; row++, has_more = ember_statement_step (statement))
    for (guint i = 0; i < n_columns; i++)
      {
        EmberSqlValue value = ember_statement_get (statement, i);

        cli_table_text (table, value.text != NULL ? value.text : "–");
      }
  cli_table_finish (table);
  if (has_more)
    cli_warn ("%s", _ ("There are more rows. --limit 0 prints all of them."));
}

static gboolean
run (CliInvocation *invocation, GStrv *argv, GError **error)
{
  g_autoptr (EmberStatement) statement = NULL;
  g_autofree char *sql = NULL;
  gboolean has_limit;

  invocation->takes_statement = TRUE;
  if (!cli_invocation_parse (invocation, &cli_sql_command, (const GOptionEntry[]){ { NULL } },
                             LIMIT_NOT_GIVEN, argv, error) ||
      !cli_invocation_open (invocation, error))
    return FALSE;
  sql = g_utf8_make_valid (invocation->statement, -1);
  statement = ember_trace_prepare_sql (invocation->trace, &invocation->query, sql, NULL, error);
  if (statement == NULL)
    return FALSE;
  cli_invocation_warn (invocation);
  if (!ember_query_equal (
          &invocation->query,
          &(EmberQuery){ .range = EMBER_WHOLE_RANGE, .shape.is_raw = invocation->query.shape.is_raw }) &&
      strcasestr (sql, "selected_weight") == NULL)
    cli_warn ("%s",
              _ ("The views hold the whole trace. Only samples.selected_weight follows the selection."));

  has_limit = invocation->limit != LIMIT_NOT_GIVEN;
  if (invocation->output != CLI_FOR_PEOPLE)
    return ember_result_write (
        statement, invocation->output == CLI_JSON ? EMBER_RESULT_JSON : EMBER_RESULT_CSV,
        has_limit && invocation->limit != G_MAXUINT ? invocation->limit : G_MAXUINT64, stdout, error);
  if (ember_statement_step (statement))
    print_rows (statement, has_limit ? invocation->limit : DEFAULT_LIMIT);
  else if (ember_statement_check (statement, NULL))
    cli_print_line ("%s", _ ("No rows."));
  return ember_statement_check (statement, error);
}

const CliCommand cli_sql_command = { "sql", N_ ("Run a read-only SQL query"), run };
