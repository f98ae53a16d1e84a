// AscendCL from C. It initialises with its argument, and exits with a stream that is still blocked.
#include <stdio.h>
#include <stdlib.h>

#include "acl/acl.h"

int main(int argc, char** argv) {
  if (aclInit(argc > 1 ? argv[1] : NULL) != ACL_SUCCESS) return printf("%s", aclGetRecentErrMsg()) > 0;
  uint32_t count = 0;
  int32_t device = -1;
  int32_t machine_id = -1;
  aclrtGetDeviceCount(&count);
  if (aclrtGetDevice(&device) != ACL_SUCCESS) aclrtSetDevice(device = (int32_t)count - 1);
  aclrtGetLogicDevIdByUserDevId(device, &machine_id);
  printf("%s: device %d of %u is %d\n", aclrtGetSocName(), device, count, machine_id);
  ACL_APP_LOG(ACL_WARNING, "%d apples", 3);

  if (getenv("FRESH") != NULL) {
    void* fresh = NULL;
    int32_t word = 1;
    aclrtMalloc(&fresh, sizeof(word), ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemcpy(&word, sizeof(word), fresh, sizeof(word), ACL_MEMCPY_DEVICE_TO_HOST);
    printf("fresh %d\n", word);
    aclrtFree(fresh);
  }

  aclrtNotify never = NULL;
  aclrtCreateNotify(&never, ACL_NOTIFY_DEFAULT);
  aclrtWaitAndResetNotify(never, NULL, 0);
  if (getenv("WAIT") != NULL) printf("%d\n", aclrtSynchronizeStream(NULL));
  return aclInit(NULL) == ACL_ERROR_REPEAT_INITIALIZE ? 0 : 1;
}
