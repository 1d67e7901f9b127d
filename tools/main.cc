#include "plumbline/tools/commands.h"
#include "plumbline/tools/interrupt.h"

int main(int argc, char** argv) {
  plumbline::CleanUpIfInterrupted();
  return plumbline::RunProgram(argc, argv, [](const plumbline::Command& program) {
    AddBoardCommand(program);
    AddDetectCommand(program);
    AddCalibrateCommand(program);
    AddWarpCommands(program);
    AddPointsCommand(program);
    AddProfileCommand(program);
    AddConvertCommand(program);
    AddRenderCommand(program);
    AddValidateCommand(program);
    AddViewCommand(program);
  });
}
