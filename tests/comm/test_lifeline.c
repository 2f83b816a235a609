/* Strangers that call a rank's port must not keep the ranks from watching each other. */
#include "check.h"

#include "comm/lifeline.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

enum { CALLS_OF_A_KIND = 10 };

static int silent[CALLS_OF_A_KIND];
static struct sockaddr_in port;

static int call(size_t bytes) {
  static const char request[] = "GET / HTTP/1.0\r\n\r\n";
  struct sockaddr_in own = port;
  own.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const int s = socket(AF_INET, SOCK_STREAM, 0);
  CHECK(setsockopt(s, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){.tv_sec = 10}, sizeof(struct timeval)) == 0);
  CHECK(connect(s, (struct sockaddr *)&own, sizeof own) == 0);
  CHECK(send(s, request, bytes, 0) == (ssize_t)bytes);
  return s;
}

/* The linker puts this in the place of listen, so the strangers are there before any rank. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
int __real_listen(int listener, int backlog);
int __wrap_listen(int listener, int backlog) {
  CHECK(__real_listen(listener, backlog) == 0);
  CHECK(getsockname(listener, (struct sockaddr *)&port, &(socklen_t){sizeof port}) == 0);
  for (int i = 0; i < CALLS_OF_A_KIND; i++) {
    silent[i] = call(i % 2 == 0 ? 0 : 3);
    close(call(0));
    close(call(16));
  }
  return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void on_loss(const char *message) { check_failed(__FILE__, __LINE__, message != NULL ? message : "no loss"); }

void check_all(comm *ranks) {
  comm apart = *ranks;
  apart.node_size = 1; /* As on several hosts. Their `node` is still one, so they call by the loopback. */
  error err;
  CHECK(lifeline_start(&apart, 300, on_loss, &err) == OK);
  CHECK(port.sin_addr.s_addr == htonl(ranks->rank == 0 ? INADDR_ANY : INADDR_LOOPBACK));
  for (int i = 0; i < CALLS_OF_A_KIND; i++) close(silent[i]);
}
