extern "C" {
#include <libavdevice/avdevice.h>

// The module's one export. libavformat can then open cameras as it opens files.
void PlumblineRegisterCameras() { avdevice_register_all(); }
}
