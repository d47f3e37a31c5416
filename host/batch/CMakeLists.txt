sateen_library(sateen_jobs
  SOURCES digest.cpp draws.cpp job.cpp placeholders.cpp plan.cpp record.cpp
  LINK sateen_io xxhash)

sateen_library(sateen_batch
  SOURCES folder.cpp gallery.cpp inputs.cpp ledger.cpp order.cpp process.cpp
    rehearsal.cpp runner.cpp summary.cpp worker.cpp
  LINK sateen_jobs sateen_drape_output sateen_export sateen_run)
