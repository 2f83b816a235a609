#include "comm/lifeline.h"

#include "base/alloc.h"
#include "base/clock.h"
#include "base/numbers.h"

#include <errno.h>
#include <limits.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <unistd.h>

enum { NO_SOCKET = -1, PROBES = 10, CONNECT_SECONDS = 10, LAUNCHER_SECONDS = 5 };

/* What a rank tells the others. A caller proves by the token that it belongs to the job. */
typedef struct address {
  char host[HOST_NAME_MAX + 1];
  int rank, node, port;
  uint64_t token;
} address;

static struct {
  int next, previous; /* Sockets. This rank watches the next, and is watched by the previous. */
  address watched;
  int seconds;
  lifeline_loss *on_loss;
  pthread_t thread;
  bool running;
  atomic_bool stopping;
} line = {.next = NO_SOCKET, .previous = NO_SOCKET};

static void close_socket(int *s) {
  if (*s != NO_SOCKET) close(*s);
  *s = NO_SOCKET;
}

static bool set_option(int s, int level, int name, int value) {
  return setsockopt(s, level, name, &value, sizeof value) == 0;
}

/* SO_SNDTIMEO bounds connect too, and SO_RCVTIMEO accept. */
static bool limit_waits(int s, int name, int seconds) {
  return setsockopt(s, SOL_SOCKET, name, &(struct timeval){.tv_sec = seconds}, sizeof(struct timeval)) == 0;
}

static bool keep_alive(int s, int seconds) {
  const int interval = max_int(1, seconds / PROBES);
  return set_option(s, IPPROTO_TCP, TCP_KEEPIDLE, interval) && set_option(s, IPPROTO_TCP, TCP_KEEPINTVL, interval) &&
         set_option(s, IPPROTO_TCP, TCP_USER_TIMEOUT, 1000 * seconds) && set_option(s, SOL_SOCKET, SO_KEEPALIVE, 1);
}

/* On a port of the kernel's choice. Other hosts call only a host's first rank, so the rest listen on the loopback. The
 * kernel holds a caller back until it has sent something, and so a token is there as soon as its caller is accepted. */
static status open_listener(int *listener, address *own, error *err) {
  const in_addr_t interface = own->rank == own->node ? INADDR_ANY : INADDR_LOOPBACK;
  struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(interface)};
  socklen_t length = sizeof place;
  const int s = *listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (s == NO_SOCKET || gethostname(own->host, sizeof own->host) != 0 ||
      getentropy(&own->token, sizeof own->token) != 0 || !limit_waits(s, SO_RCVTIMEO, 1) ||
      !set_option(s, IPPROTO_TCP, TCP_DEFER_ACCEPT, CONNECT_SECONDS) ||
      bind(s, (struct sockaddr *)&place, length) != 0 || listen(s, SOMAXCONN) != 0 ||
      getsockname(s, (struct sockaddr *)&place, &length) != 0) {
    return fail(err, FAILED, "rank %d cannot open a TCP port: %s", own->rank, strerror(errno));
  }
  own->port = ntohs(place.sin_port);
  return OK;
}

/* Returns 0, or the cause as an errno. */
static int call_at(const struct addrinfo *place) {
  const uint64_t *token = &line.watched.token;
  line.next = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (line.next != NO_SOCKET && limit_waits(line.next, SO_SNDTIMEO, CONNECT_SECONDS) &&
      connect(line.next, place->ai_addr, place->ai_addrlen) == 0 && keep_alive(line.next, line.seconds) &&
      send(line.next, token, sizeof *token, MSG_NOSIGNAL) == sizeof *token) {
    return 0;
  }
  const int cause = errno == EINPROGRESS ? ETIMEDOUT : errno;
  close_socket(&line.next);
  return cause;
}

static status call_next(const address *own, error *err) {
  const address *to = &line.watched;
  const struct addrinfo wanted = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
  struct addrinfo *places = NULL;
  char port[16];
  snprintf(port, sizeof port, "%d", to->port);
  /* No name is the loopback. */
  const int code = getaddrinfo(to->node == own->node ? NULL : to->host, port, &wanted, &places);
  if (code != 0) return fail(err, FAILED, "%s cannot look up %s: %s", own->host, to->host, gai_strerror(code));
  int cause = EHOSTUNREACH;
  for (const struct addrinfo *p = places; p != NULL && cause != 0; p = p->ai_next) cause = call_at(p);
  freeaddrinfo(places);
  if (cause == 0) return OK;
  return fail(err, FAILED, "%s cannot reach %s by TCP: %s", own->host, to->host, strerror(cause));
}

/* The previous rank has called by now. A stranger, such as a port scanner, is dropped with no wait and no answer. */
static status answer_previous(int listener, const address *own, error *err) {
  for (deadline limit = deadline_in(CONNECT_SECONDS); !deadline_has_passed(&limit);) {
    uint64_t token = 0;
    line.previous = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (line.previous == NO_SOCKET) continue;
    if (recv(line.previous, &token, sizeof token, MSG_DONTWAIT) == sizeof token && token == own->token) return OK;
    close_socket(&line.previous);
  }
  return fail(err, FAILED, "the name %s leads other hosts to another machine", own->host);
}

static int by_host_and_rank(const void *first, const void *second) {
  const address *a = first;
  const address *b = second;
  return a->node != b->node ? a->node - b->node : a->rank - b->rank;
}

static address find_next(address *all, int count, int rank) {
  qsort(all, (size_t)count, sizeof *all, by_host_and_rank);
  int place = 0;
  while (all[place].rank != rank) place++;
  return all[(place + 1) % count];
}

/* Collective. The port is open only in here. */
static status join_ring(const comm *ranks, error *err) {
  address own = {.rank = ranks->rank, .node = ranks->node};
  address *all = alloc_array(ranks->size, sizeof *all);
  int listener = NO_SOCKET;
  status st = comm_agree(ranks, all != NULL ? open_listener(&listener, &own, err) : fail_memory(err), err);
  if (st == OK) {
    comm_gather_all(ranks, &own, sizeof own, all);
    line.watched = find_next(all, ranks->size, ranks->rank);
    st = comm_agree(ranks, call_next(&own, err), err);
  }
  if (st == OK) st = comm_agree(ranks, answer_previous(listener, &own, err), err);
  close_socket(&listener);
  free(all);
  return st;
}

static void report_loss(int cause) {
  static const char remedy[] = "check it and the network, and go on with --restart";
  const address *lost = &line.watched;
  error loss;
  if (cause == ECONNRESET) {
    error_set(&loss, NULL, 0, "host %s, with rank %d, has reset its connection, as after a reboot; %s", lost->host,
              lost->rank, remedy);
  } else {
    error_set(&loss, NULL, 0, "host %s, with rank %d, has not answered for %d s (comm.timeout); %s", lost->host,
              lost->rank, line.seconds, remedy);
  }
  line.on_loss(loss.message);
}

/* All that ever arrives is one byte, from a rank that stops in good order. */
static void *watch(void *unused) {
  char farewell = 0;
  const ssize_t got = TEMP_FAILURE_RETRY(recv(line.next, &farewell, 1, 0));
  if (got > 0 || line.stopping) return unused;
  if (got < 0) report_loss(errno);
  /* The next rank has died. The word goes round at once, but the launcher knows the cause and should speak first. */
  shutdown(line.previous, SHUT_WR);
  for (unsigned left = LAUNCHER_SECONDS; left > 0;) left = sleep(left);
  line.on_loss(NULL);
  return unused;
}

static status start_watching(error *err) {
  const int code = pthread_create(&line.thread, NULL, watch, NULL);
  line.running = code == 0;
  return code == 0 ? OK : fail(err, FAILED, "cannot start a thread: %s", strerror(code));
}

status lifeline_start(const comm *ranks, int seconds, lifeline_loss *on_loss, error *err) {
  line.on_loss = on_loss;
  if (seconds == 0 || comm_node_size(ranks) == comm_size(ranks)) return OK;
  line.seconds = seconds;
  line.stopping = false;
  status st = join_ring(ranks, err);
  if (st == OK) st = comm_agree(ranks, start_watching(err), err);
  if (st != OK) lifeline_stop();
  return st;
}

void lifeline_give_up(const char *message) {
  if (line.on_loss != NULL) line.on_loss(message);
}

void lifeline_stop(void) {
  line.stopping = true;
  if (line.previous != NO_SOCKET) send(line.previous, "", 1, MSG_NOSIGNAL);
  if (line.running) {
    shutdown(line.next, SHUT_RD);
    pthread_join(line.thread, NULL);
  }
  line.running = false;
  close_socket(&line.next);
  close_socket(&line.previous);
}
