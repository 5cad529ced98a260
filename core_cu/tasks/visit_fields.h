// The fields of a Job whose tasks are visits: see tasks/visits.h. Of these, a plain job needs only the first three.
#pragma once

#define VISIT_FIELDS(FIELD)                                                                               \
  FIELD(clock)        /* the host's monotonic clock as the slice starts, in nanoseconds */                \
  FIELD(clock_epoch)  /* what makes that the time of day */                                               \
  FIELD(member_count) /* the interpreters of the group, or the tasks of the call */                       \
  FIELD(starter)      /* the function that runs a task or a command; 0 in a plain job */                  \
  FIELD(subtask_starter)                                                                                  \
  FIELD(command)      /* what a group's starter is given before the input */                              \
  FIELD(places)       /* where each interpreter of the group is saved; 0 if there is no group */          \
  FIELD(first_member) /* the interpreter of the first task, and the distance to the next */               \
  FIELD(member_step)                                                                                      \
  FIELD(heap_slack)  /* the part of max_heap_words that is only for a command that finds its heap full */ \
  FIELD(first_fresh) /* the slice's first visits begin so many tasks, from this one on */                 \
  FIELD(fresh_count)                                                                                      \
  FIELD(visits) /* the others, and the words of their messages */                                         \
  FIELD(visit_words)                                                                                      \
  FIELD(answers) /* a Visit for each ticket of the last slice, or 0; and the words of their messages */   \
  FIELD(answer_words)                                                                                     \
  FIELD(tickets)                                                                                          \
  FIELD(unread)   /* lanes that ended the slice with a message that they have yet to copy */              \
  FIELD(yielding) /* a Yielding */                                                                        \
  FIELD(events)   /* room for one for each visit and each lane */                                         \
  FIELD(event_count)                                                                                      \
  FIELD(outbox) /* for the PackedResults of events: five fields, as the arena has */                      \
  FIELD(outbox_words)                                                                                     \
  FIELD(outbox_drained)                                                                                   \
  FIELD(outbox_top)                                                                                       \
  FIELD(outbox_wanted)                                                                                    \
  FIELD(lasting_top) /* a Shelf, for what lasts as long as the group */                                   \
  FIELD(lasting_end)                                                                                      \
  FIELD(lasting_wanted)                                                                                   \
  FIELD(lasting_refused)                                                                                  \
  FIELD(passing_top) /* a Shelf, for tasks and subtasks that wait */                                      \
  FIELD(passing_end)                                                                                      \
  FIELD(passing_wanted)                                                                                   \
  FIELD(passing_refused)                                                                                  \
  FIELD(spare_places) /* for each lane, a list of freed places for each of PLACE_CLASSES */               \
  FIELD(seal)         /* the secret with which parcels are signed */                                      \
  FIELD(arrays)       /* the BoundArrays */                                                               \
  FIELD(array_count)                                                                                      \
  FIELD(file_buckets) /* of the group's files; their number is a power of two */                          \
  FIELD(file_bucket_count)
