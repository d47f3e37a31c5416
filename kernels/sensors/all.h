// Every kernel of kernel_list.h.
#pragma once
