foreach(folder IN ITEMS scene io garment untangle model cpu simulation sensors check render output run drape drape_output viewer export batch bench cli)
  add_subdirectory(${folder})
endforeach()
