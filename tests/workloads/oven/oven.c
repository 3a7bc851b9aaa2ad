/* A native program with known work. It says "ready", and on a line of input starts its threads:
 * one computes, one sleeps, and two contend for a lock. Its argument is for how many seconds. */

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static pthread_mutex_t door = PTHREAD_MUTEX_INITIALIZER;
static volatile unsigned long heat;
static _Atomic int is_done;

static inline __attribute__ ((always_inline)) void
knead (long turns)
{
  for (long i = 0; i < turns; i++)
    heat = heat * 3 + 1;
}

static __attribute__ ((noinline)) void
bake (void)
{
  knead (1000000);
}

static void *
compute (void *unused)
{
  while (!is_done)
    bake ();
  return NULL;
}

static void *
rest (void *unused)
{
  while (!is_done)
    usleep (50000);
  return NULL;
}

static void *
contend (void *unused)
{
  while (!is_done)
    {
      pthread_mutex_lock (&door);
      usleep (40000);
      pthread_mutex_unlock (&door);
      usleep (5000);
    }
  return NULL;
}

int
main (int argc, char **argv)
{
  void *(*const jobs[]) (void *) = { compute, rest, contend, contend };
  pthread_t threads[4];

  puts ("ready");
  fflush (stdout);
  getchar ();
  for (int i = 0; i < 4; i++)
    pthread_create (&threads[i], NULL, jobs[i], NULL);
  sleep (argc > 1 ? strtoul (argv[1], NULL, 10) : 1);
  is_done = 1;
  for (int i = 0; i < 4; i++)
    pthread_join (threads[i], NULL);
  return 0;
}
