#include "plumbline/tools/commands.h"

int main(int argc, char** argv) {
  return plumbline::RunProgram(argc, argv, [](const plumbline::Command& program) {
    AddBoardCommand(program);
    AddDetectCommand(program);
    AddCalibrateCommand(program);
    AddWarpCommands(program);
    AddPointsCommand(program);
    AddProfileCommand(program);
  });
}
