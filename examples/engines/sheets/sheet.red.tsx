<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="sheet.red" tilewidth="8" tileheight="8" spacing="0" margin="0" tilecount="24" columns="8">
 <properties>
  <property name="animation:walk" type="int" value="0"/>
  <property name="animation:water" type="int" value="2"/>
 </properties>
 <image source="sheet.red.png" width="64" height="24"/>
 <tile id="0">
  <properties>
   <property name="frame" value="scout_0"/>
   <property name="pivot_x" type="float" value="0.5"/>
   <property name="pivot_y" type="float" value="1"/>
   <property name="animation" value="walk"/>
  </properties>
  <animation>
   <frame tileid="0" duration="167"/>
   <frame tileid="1" duration="167"/>
  </animation>
 </tile>
 <tile id="1">
  <properties>
   <property name="frame" value="scout_1"/>
   <property name="pivot_x" type="float" value="0.5"/>
   <property name="pivot_y" type="float" value="1"/>
  </properties>
 </tile>
 <tile id="2">
  <properties>
   <property name="frame" value="water_0"/>
   <property name="animation" value="water"/>
  </properties>
  <animation>
   <frame tileid="2" duration="400"/>
   <frame tileid="3" duration="200"/>
  </animation>
 </tile>
 <tile id="3">
  <properties>
   <property name="frame" value="water_1"/>
  </properties>
 </tile>
 <tile id="4">
  <properties>
   <property name="frame" value="heart_empty"/>
  </properties>
 </tile>
 <tile id="5">
  <properties>
   <property name="frame" value="heart_half"/>
  </properties>
 </tile>
 <tile id="6">
  <properties>
   <property name="frame" value="heart_full"/>
  </properties>
 </tile>
 <tile id="7">
  <properties>
   <property name="frame" value="key"/>
  </properties>
 </tile>
 <tile id="8">
  <properties>
   <property name="frame" value="wall_0"/>
  </properties>
 </tile>
 <tile id="9">
  <properties>
   <property name="frame" value="wall_1"/>
  </properties>
 </tile>
 <tile id="10">
  <properties>
   <property name="frame" value="wall_2"/>
  </properties>
 </tile>
 <tile id="11">
  <properties>
   <property name="frame" value="wall_3"/>
  </properties>
 </tile>
 <tile id="12">
  <properties>
   <property name="frame" value="wall_4"/>
  </properties>
 </tile>
 <tile id="13">
  <properties>
   <property name="frame" value="wall_5"/>
  </properties>
 </tile>
 <tile id="14">
  <properties>
   <property name="frame" value="wall_6"/>
  </properties>
 </tile>
 <tile id="15">
  <properties>
   <property name="frame" value="wall_7"/>
  </properties>
 </tile>
 <tile id="16">
  <properties>
   <property name="frame" value="wall_8"/>
  </properties>
 </tile>
 <tile id="17">
  <properties>
   <property name="frame" value="wall_9"/>
  </properties>
 </tile>
 <tile id="18">
  <properties>
   <property name="frame" value="wall_10"/>
  </properties>
 </tile>
 <tile id="19">
  <properties>
   <property name="frame" value="wall_11"/>
  </properties>
 </tile>
 <tile id="20">
  <properties>
   <property name="frame" value="wall_12"/>
  </properties>
 </tile>
 <tile id="21">
  <properties>
   <property name="frame" value="wall_13"/>
  </properties>
 </tile>
 <tile id="22">
  <properties>
   <property name="frame" value="wall_14"/>
  </properties>
 </tile>
 <tile id="23">
  <properties>
   <property name="frame" value="wall_15"/>
  </properties>
 </tile>
 <wangsets>
  <wangset name="wall" type="edge" tile="23">
   <wangcolor name="wall" color="#ff3366" tile="23" probability="1"/>
   <wangtile tileid="8" wangid="0,0,0,0,0,0,0,0"/>
   <wangtile tileid="9" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="10" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="11" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="12" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="13" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="14" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="15" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="16" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="17" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="18" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="19" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="20" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="21" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="22" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="23" wangid="1,0,1,0,1,0,1,0"/>
  </wangset>
 </wangsets>
</tileset>
